<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">
  <xsl:param name="by" select="1"/>
  <xsl:param name="label"/>
  <xsl:template match="/">
    <xsl:if test="* &lt; 0"><xsl:message terminate="yes">below zero</xsl:message></xsl:if>
    <scaled label="{$label}"><xsl:value-of select="* * $by"/></scaled>
  </xsl:template>
</xsl:stylesheet>
