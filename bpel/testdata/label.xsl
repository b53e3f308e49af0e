<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform" xmlns:p="urn:desk">
  <xsl:output method="text"/>
  <xsl:param name="before"/>
  <xsl:param name="p:after"/>
  <xsl:template match="/*"><xsl:value-of select="concat($before, @id, $p:after)"/></xsl:template>
</xsl:stylesheet>
